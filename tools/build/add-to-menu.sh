#!/bin/sh
# Puts the game in the desktop's menu, or with --remove takes it out. Run it again after moving this folder.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/maxiyatzy.desktop
icon=$data/icons/hicolor/256x256/apps/maxiyatzy.png

case ${1:-} in
"")
    mkdir -p "$(dirname "$entry")" "$(dirname "$icon")"
    cp "$here/models/icons/maxiyatzy-256.png" "$icon"
    # A desktop entry escapes twice: once for the quotes, and then every backslash.
    program=$(printf %s "$here/maxiyatzy" | sed -e 's/["`$\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    { grep -v ^Exec= "$here/maxiyatzy.desktop" && printf 'Exec=env "%s"\n' "$program"; } >"$entry"
    echo "The game is now in the menu."
    ;;
--remove)
    rm -f "$entry" "$icon"
    echo "The game is no longer in the menu. Your saved games are kept."
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
