@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\GitManager.exe" --disable-warning=ExperimentalWarning "%~dp0..\app\out\main\cli.js" %*
exit /b %errorlevel%
