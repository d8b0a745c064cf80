<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006"
             xmlns:d="http://openoffice.org/extensions/description/2006"
             xmlns:l="http://libreoffice.org/extensions/description/2011"
             xmlns:xlink="http://www.w3.org/1999/xlink">
  <identifier value="org.pyforcalc"/>
  <version value="0.2.0"/>
  <platform value="@PLATFORM@"/>
  <dependencies>
    <l:LibreOffice-minimal-version value="7.3" d:name="LibreOffice 7.3"/>
  </dependencies>
  <display-name>
    <name lang="en">Python for Calc</name>
  </display-name>
  <icon>
    <default xlink:href="icon.png"/>
  </icon>
  <extension-description>
    <src lang="en" xlink:href="description.txt"/>
  </extension-description>
</description>
