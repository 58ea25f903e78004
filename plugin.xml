<library path=".">
  <class name="Pactref" type="pactref_ros.gui.plugin.PactrefPlugin" base_class_type="rqt_gui_py::Plugin">
    <description>Shows which piece the robot takes the words to mean, and lets you answer it.</description>
    <qtgui>
      <group>
        <label>Visualization</label>
        <icon type="theme">folder</icon>
        <statustip>Plugins related to visualization.</statustip>
      </group>
      <label>Pactref</label>
      <icon type="theme">face-smile</icon>
      <statustip>Candidates, pacts and feedback of pactref_ros.</statustip>
    </qtgui>
  </class>
</library>
