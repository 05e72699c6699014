@echo off
rem Follows a player's recording of a NES game's bug to the guilty source line. It is the story of tools/demo/run, with
rem the game built already.
rem
rem     demo [OUTPUT_DIR]
rem
rem Files are written only to OUTPUT_DIR. Without one it is .\retrace-demo, and the demo waits for a key at its end.
setlocal
set "program=%~dp0retrace.exe"
set "output=%~f1"
if "%~1"=="" set "output=%CD%\retrace-demo"
call :story "%~dp0windfall"
set status=%errorlevel%
if "%~1"=="" pause
exit /b %status%

:story
if not exist "%output%" mkdir "%output%"
copy /y "%~1\*" "%output%" >nul
if errorlevel 1 exit /b 2
cd /d "%output%"

call :say "Windfall is a NES game in C: a hedgehog catches fruit and carries it home"
call :say "Somebody plays it. Here a pad script stands in for them"
call :expect 0 "record windfall.nes --script player.pad -o player.rtr --force"
if errorlevel 1 exit /b 2

call :say "Their file replays, with a check on every frame"
call :expect 0 "replay player.rtr"
if errorlevel 1 exit /b 2

call :say "It shows which achievements they earned, and an assertion file pins the frames"
call :expect 0 "cheevos windfall-User.txt player.rtr"
if errorlevel 1 exit /b 2
call :expect 0 "test achievements.rtest"
if errorlevel 1 exit /b 2

call :say "They report a bug: they suddenly had eleven hearts. The names come from the linker, in windfall.dbg"
call :expect 0 "changes player.rtr hearts"
if errorlevel 1 exit /b 2
call :expect 0 "export player.rtr --format png --at 2600 -o hearts.png --force"
if errorlevel 1 exit /b 2

call :say "A test plays their inputs on the current build, and will fail until the bug is fixed"
call :expect 1 "test hearts.rtest"
if errorlevel 1 exit /b 2

call :say "Ask the player's file who wrote the hearts"
call :expect 0 "who-wrote player.rtr hearts"
if errorlevel 1 exit /b 2

call :say "That line of game.c lets a seventh fruit onto a pile of six, and hearts comes next in memory."
echo # The files are in "%output%"
exit /b 0

:say
echo.
echo # %~1
exit /b 0

rem Shows a command and runs it. It fails unless retrace ends with the status given first.
:expect
echo ^> retrace %~2
"%program%" %~2
if "%errorlevel%"=="%1" exit /b 0
echo demo: that should have ended with status %1, not %errorlevel% 1>&2
exit /b 2
