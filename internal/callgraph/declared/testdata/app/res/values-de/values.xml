<resources>
    <string name="handler">inGerman</string>
</resources>
