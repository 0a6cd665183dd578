<?xml version="1.0" encoding="UTF-8"?>
<!-- The types that shared-mime-info 2.2 lacks. It has glTF, GLB, DDS, KTX2 and EXR. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sconce">
    <comment>Sconce scene</comment>
    <sub-class-of type="text/plain"/>
    <icon name="sconce"/>
    <glob pattern="*.sconce"/>
  </mime-type>
  <mime-type type="image/vnd.radiance">
    <comment>Radiance HDR image</comment>
    <magic>
      <match type="string" offset="0" value="#?RADIANCE"/>
      <match type="string" offset="0" value="#?RGBE"/>
    </magic>
    <glob pattern="*.hdr"/>
  </mime-type>
</mime-info>
