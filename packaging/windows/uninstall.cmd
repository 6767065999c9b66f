@echo off
rem Undoes install.cmd. The folder, the settings and the documents stay.
reg delete "HKCU\Software\Classes\.gemviz" /f >nul 2>nul
reg delete "HKCU\Software\Classes\gemviz.Document" /f >nul 2>nul
echo gemviz no longer opens .gemviz files.
pause
