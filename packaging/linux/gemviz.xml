<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gemviz">
    <comment>gemviz document</comment>
    <sub-class-of type="application/json"/>
    <icon name="gemviz"/>
    <glob pattern="*.gemviz"/>
  </mime-type>
</mime-info>
