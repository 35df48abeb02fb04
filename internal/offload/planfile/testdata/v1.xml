<?xml version="1.0" encoding="UTF-8"?>
<package name="com.x" id="f00d" version="1" original="0123456789abcdef">
  <analysis><entry>#run</entry><abi>arm64-v8a</abi><rules># &lt;none&gt;&#xA;</rules></analysis>
  <method id="0" class="com.x.A" name="f([ILjava/lang/String;)V" static="false" rank="1" main_thread="true">
    <params id="0" type="com.x.A" contains="1">
      <field name="items" type="java.util.List" contains="-1" access="read"/>
    </params>
    <params id="1" type="int[]" contains="1">
      <field name="[]" type="int" contains="-1" access="read write"/>
    </params>
    <params id="2" type="java.lang.String" contains="-1" access="read"/>
    <static class="com.x.A$B" name="n" type="long[]" contains="1">
      <field name="[]" type="long" contains="-1" access="read"/>
    </static>
  </method>
  <method id="1" class="com.x.A" name="g(I)I" static="true" chosen="true">
    <params id="0" type="int" contains="-1" access="read"/>
  </method>
  <method id="2" class="com.x.A" name="h()V" static="true" rank="2" chosen="false"/>
</package>
