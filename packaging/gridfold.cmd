@echo off
rem A console waits for a batch file, as it does not for a program with a window.
"%~dp0..\Gridfold.exe" -- %*
