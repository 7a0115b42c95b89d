; Installs Earmark for the current user, with no administrator. installer.py defines what is left open here.
; /S installs or uninstalls with no window, and /D=FOLDER, last and unquoted, chooses another folder.

Target ${TARGET}
SetCompressor /SOLID lzma
SetCompressorDictSize 32  ; The two programs are nearly the same, and this is enough to store them once.
RequestExecutionLevel user
ManifestDPIAware true

!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh
!include "${LISTS}"

!define PROGRAM "$INSTDIR\earmark-app.exe"
!define SHORTCUT "$SMPROGRAMS\Earmark.lnk"
!define INSTALLED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Earmark"
!define OPEN_WITH "Software\Classes\Applications\earmark-app.exe"

Name "Earmark"
Caption "Earmark ${VERSION} Setup"
BrandingText "Earmark ${VERSION}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Earmark"
InstallDirRegKey HKCU "${INSTALLED}" InstallLocation
AllowSkipFiles off

VIProductVersion "${VERSION_NUMBERS}"
VIAddVersionKey ProductName "Earmark"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "Earmark Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See notices.txt for the libraries"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDE_PICTURE}"
!define MUI_WELCOMEPAGE_TITLE "Install Earmark ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "Earmark will be installed for you alone, so it needs no administrator's \
    password.$\r$\n$\r$\nIt replaces any other version. Your projects, recordings and settings stay as they are."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "Earmark is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_RUN_TEXT "Open Earmark now"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Earmark will be removed. Your projects, recordings and settings will stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing. Going on would leave half of one version.
!macro WaitUntilClosed FILE
    ${DoWhile} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $1 "${FILE}" a
        ${IfNot} ${Errors}
            FileClose $1
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} 'MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
            "Earmark is running. Close it, then press Retry." /SD IDCANCEL IDRETRY'
            Abort "Earmark is still running, so nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
    ${OrIf} ${IsNativeIA32}
        MessageBox MB_OK|MB_ICONSTOP "Earmark needs a 64-bit Windows 10 or 11." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section "Earmark"
    ; The older version's own uninstaller knows its files. One left over could be loaded in place of a new one.
    ReadRegStr $0 HKCU "${INSTALLED}" InstallLocation
    ${If} $0 != ""
    ${AndIf} ${FileExists} "$0\uninstall.exe"
        !insertmacro WaitUntilClosed "$0\earmark-app.exe"
        !insertmacro WaitUntilClosed "$0\earmark.exe"
        DetailPrint "Removing the version that was installed before"
        ExecWait '"$0\uninstall.exe" /S _?=$0'
        Delete "$0\uninstall.exe"
        RMDir "$0"
    ${EndIf}

    ; The uninstaller comes first, so that an install that is cut short can still be removed.
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${INSTALLED}" DisplayName "Earmark"
    WriteRegStr HKCU "${INSTALLED}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${INSTALLED}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${INSTALLED}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${INSTALLED}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${INSTALLED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${INSTALLED}" EstimatedSize ${SIZE_KB}
    WriteRegDWORD HKCU "${INSTALLED}" NoModify 1
    WriteRegDWORD HKCU "${INSTALLED}" NoRepair 1

    File /r "${APP_FILES}"

    WriteRegStr HKCU "${OPEN_WITH}" FriendlyAppName "Earmark"
    WriteRegStr HKCU "${OPEN_WITH}\shell\open\command" "" '"${PROGRAM}" "%1"'
    !insertmacro OfferForSounds
    SetOutPath "$DOCUMENTS"  ; Where the app starts, so that nothing is saved among its own files.
    CreateShortcut "${SHORTCUT}" "${PROGRAM}"
SectionEnd

Section "Uninstall"
    !insertmacro WaitUntilClosed "${PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\earmark.exe"
    !insertmacro DeleteAppFiles
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${OPEN_WITH}"
    DeleteRegKey HKCU "${INSTALLED}"
SectionEnd
