<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.warplight.Warplight</id>
  <name>Warplight</name>
  <summary>Edit images on the GPU, and see what every edit costs</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-or-later</project_license>
  <description>
    <p>
      Warplight uploads an image to the GPU once, and runs a chain of operations on all of it at every
      move of a slider. It shows where the pixels differ from the CPU's and which step did it, and
      charts upload, kernel and download times.
    </p>
    <p>Without an NVIDIA card and its driver, everything runs on the CPU.</p>
  </description>
  <launchable type="desktop-id">warplight.desktop</launchable>
  <provides>
    <binary>warplight</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
