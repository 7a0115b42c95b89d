#!/bin/sh
# Puts Earmark, from the folder that this lies in, into your desktop's menu and into ~/.local/bin.
# With --remove, takes it out again.
set -eu
app=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/earmark.desktop
icon=$data/icons/hicolor/scalable/apps/earmark.svg
command=$HOME/.local/bin/earmark

case ${1:-} in
--remove)
    rm -f "$entry" "$icon"
    [ "$(readlink "$command")" != "$app/earmark" ] || rm "$command"
    echo "Earmark is no longer in the menu. You can now delete $app"
    ;;
"")
    mkdir -p "$(dirname "$entry")" "$(dirname "$icon")" "$(dirname "$command")"
    cp "$app/_internal/earmark/resources/icons/earmark.svg" "$icon"
    # A desktop entry escapes a quoted argument once, and then every backslash of the line again.
    quoted=$(printf '%s' "$app/earmark-app" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { cat "$app/_internal/earmark.desktop"; printf 'Exec="%s" %%f\n' "$quoted"; } >"$entry"
    # Only a link that is broken, or that leads to another such folder, is replaced.
    if [ ! -e "$command" ] || [ -L "$(readlink "$command")-app" ]; then
        ln -sf "$app/earmark" "$command"
    else
        echo "$command is another install's, so it is left as it is."
    fi
    echo "Earmark is in the menu. Run this again if you move $app"
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
update-desktop-database "$(dirname "$entry")" 2>/dev/null || true
