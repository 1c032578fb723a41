# Puts this folder on the user's PATH, or takes it off. NSIS would cut a long PATH short, and
# SetEnvironmentVariable would expand the variables in it for good.
param([switch]$Remove)
$ErrorActionPreference = 'Stop'
$key = [Microsoft.Win32.Registry]::CurrentUser.OpenSubKey('Environment', $true)
$path = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$folders = @($path -split ';' | Where-Object { $_ -and $_ -ne $PSScriptRoot })
if (-not $Remove) { $folders += $PSScriptRoot }
$key.SetValue('Path', ($folders -join ';'), 'ExpandString')
