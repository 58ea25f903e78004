<?xml version="1.0"?>
<!-- A gantry over the simulated table. Its joints are the magnet's pose in the root link. -->
<robot name="gantry">
  <material name="steel"><color rgba="0.66 0.68 0.71 1"/></material>
  <material name="dark"><color rgba="0.2 0.21 0.24 1"/></material>
  <material name="amber"><color rgba="1 0.77 0.16 1"/></material>

  <link name="table"/>
  <link name="gantry_rail">
    <visual>
      <origin xyz="0.24 0.03 0.14"/>
      <geometry><box size="0.54 0.012 0.02"/></geometry>
      <material name="steel"/>
    </visual>
  </link>
  <link name="gantry_carriage">
    <visual>
      <origin xyz="0 0.015 0.14"/>
      <geometry><box size="0.03 0.055 0.03"/></geometry>
      <material name="dark"/>
    </visual>
  </link>
  <link name="gantry_quill">
    <visual>
      <origin xyz="0 0 0.087"/>
      <geometry><cylinder radius="0.004" length="0.15"/></geometry>
      <material name="steel"/>
    </visual>
  </link>
  <link name="gantry_magnet">
    <visual>
      <origin xyz="0 0 0.006"/>
      <geometry><cylinder radius="0.008" length="0.012"/></geometry>
      <material name="dark"/>
    </visual>
  </link>
  <link name="gantry_flag">
    <visual>
      <origin xyz="0.01 0 0"/>
      <geometry><box size="0.02 0.004 0.002"/></geometry>
      <material name="amber"/>
    </visual>
  </link>

  <joint name="y" type="prismatic">
    <parent link="table"/>
    <child link="gantry_rail"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.36" velocity="0.3" effort="0"/>
  </joint>
  <joint name="x" type="prismatic">
    <parent link="gantry_rail"/>
    <child link="gantry_carriage"/>
    <axis xyz="1 0 0"/>
    <limit lower="0" upper="0.48" velocity="0.3" effort="0"/>
  </joint>
  <joint name="z" type="prismatic">
    <parent link="gantry_carriage"/>
    <child link="gantry_quill"/>
    <axis xyz="0 0 1"/>
    <limit lower="0.01" upper="0.05" velocity="0.3" effort="0"/>
  </joint>
  <joint name="yaw" type="revolute">
    <parent link="gantry_quill"/>
    <child link="gantry_magnet"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1416" upper="3.1416" velocity="10" effort="0"/>
  </joint>
  <!-- A flag that points along the yaw, and rises while the magnet is on. -->
  <joint name="magnet" type="revolute">
    <parent link="gantry_magnet"/>
    <child link="gantry_flag"/>
    <origin xyz="0 0 0.013"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="1" velocity="100" effort="0"/>
  </joint>
</robot>
