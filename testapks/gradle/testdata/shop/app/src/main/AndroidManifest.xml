<manifest><application/></manifest>
