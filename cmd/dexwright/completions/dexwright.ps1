# Completes dexwright's commands in PowerShell. Add to $PROFILE:  dexwright completion powershell | Out-String | Invoke-Expression

Register-ArgumentCompleter -Native -CommandName dexwright, dexwright.exe -ScriptBlock {
    param($current, $command, $cursor)
    $words = @($command.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    # Where nothing is offered, PowerShell completes files.
    & $command.GetCommandName() __complete @words ":$current" 2>$null | Select-Object -Skip 1 | ForEach-Object {
        $word, $meaning = $_ -split "`t", 2
        if (-not $meaning) { $meaning = $word }
        [System.Management.Automation.CompletionResult]::new($word, $word, 'ParameterValue', $meaning)
    }
}
