#!/bin/sh
# Undoes install.sh. The folder, the settings and the documents stay.
set -eu

data=${XDG_DATA_HOME:-$HOME/.local/share}

if [ ! -e "$data/applications/gemviz.desktop" ]; then
  echo "gemviz is not in your menu."
  exit 0
fi

rm -f "$data/applications/gemviz.desktop" "$data/mime/packages/gemviz.xml" \
  "$data/icons/hicolor/scalable/apps/gemviz.svg"
update-mime-database "$data/mime"
update-desktop-database "$data/applications"
echo "gemviz is no longer in your menu, and no longer opens .gemviz files."
