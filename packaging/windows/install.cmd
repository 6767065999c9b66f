@echo off
rem Makes gemviz open this user's .gemviz files. The folder stays where it is.
setlocal
set "program=%~dp0gemviz-window.exe"
set "classes=HKCU\Software\Classes"

reg add "%classes%\gemviz.Document" /ve /d "gemviz document" /f >nul
if errorlevel 1 goto failed
reg add "%classes%\gemviz.Document\DefaultIcon" /ve /d "%program%,0" /f >nul
if errorlevel 1 goto failed
rem The quotes inside the value leave the path unquoted for cmd, so it is put in only afterwards.
setlocal EnableDelayedExpansion
reg add "%classes%\gemviz.Document\shell\open\command" /ve /d "\"!program!\" \"%%1\"" /f >nul
if errorlevel 1 goto failed
reg add "%classes%\.gemviz" /ve /d "gemviz.Document" /f >nul
if errorlevel 1 goto failed

echo gemviz now opens .gemviz files.
pause
exit /b 0

:failed
echo The file type could not be registered.
pause
exit /b 1
