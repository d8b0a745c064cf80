<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
  <manifest:file-entry manifest:full-path="types.rdb"
                       manifest:media-type="application/vnd.sun.star.uno-typelibrary;type=RDB"/>
  <manifest:file-entry manifest:full-path="pyforcalc.components"
                       manifest:media-type="application/vnd.sun.star.uno-components"/>
  <!-- Unpacking drops file modes; this type makes the office set the execute bit again. -->
  <manifest:file-entry manifest:full-path="pyforcalc-supervisor"
                       manifest:media-type="application/vnd.sun.star.executable"/>
  <manifest:file-entry manifest:full-path="pyforcalc" manifest:media-type="application/vnd.sun.star.executable"/>
  <!-- @REGISTRY@ -->
</manifest:manifest>
