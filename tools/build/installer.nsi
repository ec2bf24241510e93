; Installs for one user, so it needs no administrator. windows.py defines the names in ${...}.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!define REGISTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\${COMMAND}"
!define PROGRAM "$INSTDIR\${COMMAND}.exe"

Name "${NAME}"
BrandingText "${NAME} ${VERSION}"
OutFile "${DOWNLOAD}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${REGISTRY}" InstallLocation

!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Finnish
!insertmacro MUI_LANGUAGE Swedish

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "${NAME}"
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileDescription "${NAME}"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "${COPYRIGHT}"

LangString CLOSE_FIRST ${LANG_ENGLISH} "Close ${NAME} first."
LangString CLOSE_FIRST ${LANG_FINNISH} "Sulje ensin ${NAME}."
LangString CLOSE_FIRST ${LANG_SWEDISH} "Stäng ${NAME} först."

; A running program can't be deleted, and then nothing else should be.
!macro DeleteProgram FOLDER
    ${Do}
        Delete "${FOLDER}\${COMMAND}.exe"
        ${IfNot} ${FileExists} "${FOLDER}\${COMMAND}.exe"
            ${Break}
        ${ElseIf} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION $(CLOSE_FIRST) /SD IDCANCEL IDCANCEL`
            Abort
        ${EndIf}
    ${Loop}
!macroend

Section
    ; An older version goes first, so that none of its files linger. With _?= its uninstaller can be waited for.
    ReadRegStr $0 HKCU "${REGISTRY}" InstallLocation
    ${If} $0 != ""
    ${AndIf} ${FileExists} "$0\uninstall.exe"
        !insertmacro DeleteProgram $0
        ExecWait '"$0\uninstall.exe" /S _?=$0'
        Delete "$0\uninstall.exe"
        RMDir $0
    ${EndIf}

    SetOutPath $INSTDIR
    File /r "${GAME}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"
    WriteRegStr HKCU "${REGISTRY}" DisplayName "${NAME}"
    WriteRegStr HKCU "${REGISTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${REGISTRY}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${REGISTRY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${REGISTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${REGISTRY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${REGISTRY}" NoModify 1
    WriteRegDWORD HKCU "${REGISTRY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro DeleteProgram $INSTDIR
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    Delete "$SMPROGRAMS\${NAME}.lnk"
    DeleteRegKey HKCU "${REGISTRY}"
SectionEnd
