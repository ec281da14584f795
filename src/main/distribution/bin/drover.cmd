@echo off
rem Starts Drover. JAVA_HOME picks the Java, and DROVER_OPTS adds options for it.
setlocal
for %%i in ("%~dp0..") do set "installation=%%~fi"
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
"%java%" %DROVER_OPTS% "-Ddrover.installation=%installation%" -cp "%installation%\lib\drover.jar;%installation%\lib\*;%installation%\lib\ext\*" io.drover.app.Drover %*
exit /b %errorlevel%
