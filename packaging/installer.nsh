!include WinMessages.nsh

!define LINK_KEY "Software\Classes\gitmanager-source"

!macro changePath ARGUMENTS
  nsExec::Exec '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -ExecutionPolicy Bypass -File "$INSTDIR\resources\bin\gitmanager-path.ps1" ${ARGUMENTS}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro customInstall
  ; electron-builder registers a link's scheme on macOS and Linux only.
  WriteRegStr HKCU "${LINK_KEY}" "" "URL:GitManager citation"
  WriteRegStr HKCU "${LINK_KEY}" "URL Protocol" ""
  ; After the two hyphens, no part of a link can be taken for a switch.
  WriteRegStr HKCU "${LINK_KEY}\shell\open\command" "" '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" -- "%1"'
  !insertmacro changePath ""
!macroend

!macro customUnInstall
  ${ifNot} ${isUpdated}
    System::Call 'Kernel32::SetEnvironmentVariable(t "ELECTRON_RUN_AS_NODE", t "1")'
    nsExec::Exec '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "$INSTDIR\resources\app\out\main\cli.js" mcp uninstall --all'
    Pop $0
    DeleteRegKey HKCU "${LINK_KEY}"
    !insertmacro changePath "-Remove"
  ${endIf}
!macroend
