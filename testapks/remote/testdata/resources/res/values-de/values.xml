<resources>
    <string name="hello">Hallo</string>
</resources>
