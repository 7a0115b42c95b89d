"""The name and version that Windows shows for a program, in its properties and in Task Manager."""

from PyInstaller.utils.win32 import versioninfo

from product import NAME, VERSION, VERSION_NUMBERS

_BRITISH_ENGLISH, _UNICODE = 0x0809, 1200


def version_resource(file_name: str) -> versioninfo.VSVersionInfo:
    """Return the resource for one of the app's programs."""
    fields = {
        "FileDescription": NAME,
        "FileVersion": VERSION,
        "OriginalFilename": file_name,
        "ProductName": NAME,
        "ProductVersion": VERSION,
    }
    strings = [versioninfo.StringStruct(key, value) for key, value in fields.items()]
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(filevers=VERSION_NUMBERS, prodvers=VERSION_NUMBERS),
        [
            versioninfo.StringFileInfo(
                [versioninfo.StringTable(f"{_BRITISH_ENGLISH:04X}{_UNICODE:04X}", strings)]
            ),
            versioninfo.VarFileInfo([versioninfo.VarStruct("Translation", [_BRITISH_ENGLISH, _UNICODE])]),
        ],
    )
