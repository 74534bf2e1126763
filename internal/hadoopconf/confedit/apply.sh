#!/bin/sh
# Makes the changes at the end of this script in a folder of Hadoop's configuration. It goes by places
# in the files, so that it need not quote their other content. Links, owners and modes stay as they are.
set -eu
folder=${1:?name the folder that holds the configuration}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
files=0

stop() {
	printf '%s %s. Nothing is changed.\n' "$file" "$1" >&2
	exit 1
}

differs() { stop 'is not as yarnsim read it; it may have these changes already'; }

has_digest() { [ -f "$file" ] && [ "$({ sha256sum || shasum -a 256; } <"$file" 2>/dev/null | cut -c 1-64)" = "$1" ]; }

# rely NAME SHA256 requires a file that the changes were made from.
rely() {
	file=$folder/$1
	has_digest "$2" || stop 'is not as yarnsim read it; run yarnsim again'
}

# edit NAME SHA256 starts on a copy of a file.
edit() {
	file=$folder/$1
	files=$((files + 1))
	copy=$work/$files
	printf %s "$file" >"$copy.path"
	if [ "$2" = missing ]; then
		[ ! -e "$file" ] && [ ! -L "$file" ] || differs
		[ -w "$folder" ] || stop 'cannot be made'
	else
		has_digest "$2" || differs
		[ -w "$file" ] || stop 'cannot be written'
		cat <"$file" >"$copy"
	fi
}

spliced() {
	head -c "$1" "$copy"
	printf %b "$3"
	tail -c "+$(($1 + $2 + 1))" "$copy"
}

# replace OFFSET LENGTH OLD NEW changes some bytes of the copy.
replace() {
	spliced "$1" "$2" "$3" | cmp -s - "$copy" || differs
	spliced "$1" "$2" "$4" >"$work/next"
	mv "$work/next" "$copy"
}

# write TEXT gives the copy a whole new text. The old one is kept beside the file.
write() {
	if [ -e "$file" ]; then
		[ ! -e "$file.orig" ] && [ ! -L "$file.orig" ] || stop 'has a backup, *.orig, that is in the way'
		[ -w "$folder" ] || stop 'cannot be backed up'
		: >"$copy.backup"
	fi
	printf %b "$1" >"$copy"
}

# finish puts the copies in place, once all are ready.
finish() {
	trap 'echo "Not every file is written. The new texts are in $work" >&2' EXIT
	for copy in "$work"/*.path; do
		file=$(cat "$copy")
		if [ -e "${copy%.path}.backup" ]; then
			cp -p -- "$file" "$file.orig"
			printf 'kept %s\n' "$file.orig"
		fi
		cat "${copy%.path}" >"$file"
		printf 'wrote %s\n' "$file"
	done
	trap 'rm -rf "$work"' EXIT
}
