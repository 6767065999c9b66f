#!/bin/sh
# Puts gemviz in this user's menu, and makes it open .gemviz files. The folder stays where it is.
set -eu

bundle=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}

if ! command -v update-mime-database >/dev/null || ! command -v update-desktop-database >/dev/null; then
  echo "Install the packages shared-mime-info and desktop-file-utils, and try again." >&2
  exit 1
fi

# Desktops disagree on how these are escaped in a desktop entry.
case $bundle in
  *[\"\`\$\\%=]*)
    printf '%s\n' 'Move gemviz to a folder whose path has none of " ` $ \ % =, and try again.' >&2
    exit 1
    ;;
esac

mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
cp "$bundle/_internal/assets/gemviz.svg" "$data/icons/hicolor/scalable/apps/"
cp "$bundle/gemviz.xml" "$data/mime/packages/"
# Quotes only where they are needed, since xdg-open takes them for a part of the name.
program=$bundle/gemviz
case $program in
  *[!A-Za-z0-9/._-]*) program=\"$program\" ;;
esac
{
  grep -v '^Exec=' "$bundle/gemviz.desktop"
  printf 'Exec=%s %%f\n' "$program"
} >"$data/applications/gemviz.desktop"

update-mime-database "$data/mime"
update-desktop-database "$data/applications"
echo "gemviz is in your menu, and opens .gemviz files."
