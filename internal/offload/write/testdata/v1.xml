<?xml version="1.0" encoding="UTF-8"?>
<package name="edu.usc.freeme" id="968162928b12c8902fcb47fa4a7e66008b32c4571186c5d0c28d3eb068ecad6f" version="1">
  <method id="0" class="edu.usc.freeme.Hello" name="m3(Ljava/lang/String;)V" static="true">
    <params id="0" type="java.lang.String" contains="-1" access="read"/>
    <static class="edu.usc.freeme.Hello" name="b" type="java.lang.String" contains="-1" access="read"/>
  </method>
  <method id="1" class="edu.usc.freeme.Hello" name="m(Ljava/lang/String;)V" static="false" rank="3">
    <params id="0" type="edu.usc.freeme.Hello" contains="1">
      <field name="c" type="java.lang.String" contains="-1" access="read"/>
    </params>
    <params id="1" type="java.lang.String" contains="-1" access="read"/>
  </method>
  <method id="2" class="edu.usc.freeme.Hello" name="m1(Ljava/lang/String;)V" static="false" rank="1">
    <params id="0" type="edu.usc.freeme.Hello" contains="0"/>
    <params id="1" type="java.lang.String" contains="-1" access="read"/>
    <static class="edu.usc.freeme.Hello" name="b" type="java.lang.String" contains="-1" access="read"/>
  </method>
  <method id="3" class="edu.usc.freeme.Hello" name="m2(Ljava/lang/String;)V" static="false" rank="2">
    <params id="0" type="edu.usc.freeme.Hello" contains="0"/>
    <params id="1" type="java.lang.String" contains="0"/>
    <memory name="libmyjni.so" size="2">
      <address value="4b14" access="read write"/>
      <address value="4bd4" access="read"/>
    </memory>
  </method>
  <method id="5" class="edu.usc.freeme.Hello" name="walk([[II)V" static="false" rank="4">
    <params id="0" type="edu.usc.freeme.Hello" contains="2">
      <field name="items" type="java.util.List" contains="-1" access="read"/>
      <field name="next" type="edu.usc.freeme.Hello" contains="2">
        <field name="c" type="java.lang.String" contains="-1" access="read"/>
        <field name="next" type="edu.usc.freeme.Hello" contains="0" access="write"/>
      </field>
    </params>
    <params id="1" type="int[][]" contains="1">
      <field name="[]" type="int[]" contains="1">
        <field name="[]" type="int" contains="-1" access="read write"/>
      </field>
    </params>
    <params id="2" type="int" contains="0"/>
    <remade name="Ledu/usc/freeme/Hello;-&gt;table:[I"/>
  </method>
  <method id="6" class="androidx.camera.Lens" name="focus()V" static="true" rank="5"/>
</package>
