<manifest xmlns:dist="http://schemas.android.com/apk/distribution">
    <dist:module dist:instant="false">
        <dist:delivery><dist:install-time><dist:removable dist:value="true"/></dist:install-time></dist:delivery>
        <dist:fusing dist:include="true"/>
    </dist:module>
    <application/>
</manifest>
