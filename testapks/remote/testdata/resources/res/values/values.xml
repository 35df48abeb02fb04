<resources>
    <string name="brand">Bücher <b>&amp;</b> Co</string>
    <string name="hello">Hello</string>
    <integer name="pages">-12</integer>
    <bool name="bound">true</bool>
    <public type="string" name="brand" id="0x7f010000"/>
    <public type="string" name="hello" id="0x7f010001"/>
    <public type="integer" name="pages" id="0x7f020000"/>
    <public type="bool" name="bound" id="0x7f030000"/>
    <public type="raw" name="table" id="0x7f040000"/>
</resources>
