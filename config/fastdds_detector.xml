<?xml version="1.0" encoding="UTF-8"?>
<!--
  For the process that receives raw images from a driver without fastdds_images.xml. It offers
  only a UDP address for data, so frames bypass the driver's small shared-memory segment and wait
  in a large socket buffer. That needs net.core.rmem_max of 4 MiB; with less, more frames are lost.
-->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>room_to_send</transport_id>
        <type>SHM</type>
        <segment_size>16777216</segment_size>
      </transport_descriptor>
      <transport_descriptor>
        <transport_id>room_to_receive</transport_id>
        <type>UDPv4</type>
        <receiveBufferSize>4194304</receiveBufferSize>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="detector" is_default_profile="true">
      <rtps>
        <userTransports>
          <transport_id>room_to_send</transport_id>
          <transport_id>room_to_receive</transport_id>
        </userTransports>
        <useBuiltinTransports>false</useBuiltinTransports>
        <defaultUnicastLocatorList>
          <locator><udpv4/></locator>
        </defaultUnicastLocatorList>
      </rtps>
    </participant>
  </profiles>
</dds>
