<resources>
    <attr name="layoutManager" format="string" />
    <attr name="layout_behavior" format="string" />
    <attr name="viewInflaterClass" format="string" />
    <string name="backup">.Backup</string>
    <string name="alias">@string/backup</string>
    <string name="behaviour">.Behaviour</string>
    <string name="handler">indirect</string>
    <string-array name="plugins">
        <item>v.InArray</item>
    </string-array>
    <style name="Theme">
        <item name="viewInflaterClass">v.InStyle</item>
    </style>
</resources>
