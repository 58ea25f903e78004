<?xml version="1.0" encoding="UTF-8"?>
<!--
  For the process that publishes raw images. Fast DDS's shared-memory segment holds 512 kB, less
  than one frame, so best-effort frames are lost and reliable ones are sent again. This adds a
  larger segment, and changes nothing about the network or discovery.
-->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>room_for_images</transport_id>
        <type>SHM</type>
        <segment_size>16777216</segment_size>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="images" is_default_profile="true">
      <rtps>
        <userTransports>
          <transport_id>room_for_images</transport_id>
        </userTransports>
      </rtps>
    </participant>
  </profiles>
</dds>
