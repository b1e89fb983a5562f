# SPDX-License-Identifier: GPL-2.0
# Makes a new repository that holds a commit of another, or that one's work tree as it is. It borrows
# the other's objects, and writes nothing there.
#
# usage: bash -c "$(cat checkout.bash)" checkout SOURCE DESTINATION [COMMIT]
set -euo pipefail

in_source() {
	git -C "$source" "$@"
}

in_copy() {
	git -C "$copy" -c core.hooksPath=/dev/null "$@"
}

borrow_objects() {
	local common url

	common=$(cd "$source" && cd "$(git rev-parse --git-common-dir)" && pwd)
	git init --quiet --template= --object-format="$(in_source rev-parse --show-object-format)" "$copy"
	echo "$common/objects" >"$copy/.git/objects/info/alternates"
	[[ ! -f $common/shallow ]] || cp "$common/shallow" "$copy/.git"
	# A build may run `git describe`, and a submodule's address may be relative to this one.
	in_source for-each-ref --format='%(objectname) %(refname)' refs/tags >"$copy/.git/packed-refs"
	url=$(in_source config remote.origin.url) || url=$source
	in_copy config remote.origin.url "$url"
}

# A submodule comes from the user's own copy of it if that has the commit, and else from its address.
copy_commit() {
	local source=$1 copy=$2 mode commit path

	borrow_objects
	in_copy checkout --quiet --detach "$3"
	while read -rd '' mode _ commit path; do
		if [[ $mode != 160000 ]]; then
			continue
		elif [[ -e $source/$path/.git ]] && git -C "$source/$path" cat-file -e "$commit" 2>/dev/null; then
			copy_commit "$source/$path" "$copy/$path" "$commit"
		else
			in_copy submodule --quiet update --init --recursive -- "$path" </dev/null
		fi
	done < <(in_copy ls-tree -rz HEAD)
}

# Takes the files that git tracks, and the new ones that it does not ignore.
copy_work_tree() {
	local source=$1 copy=$2 mode path

	borrow_objects
	in_copy update-ref --no-deref HEAD "$(in_source rev-parse HEAD)"
	in_copy read-tree HEAD
	in_source ls-files -z --cached --others --exclude-standard | while IFS= read -rd '' path; do
		[[ ! -e $source/$path && ! -L $source/$path ]] || printf './%s\0' "$path"
	done | tar -C "$source" --null --no-recursion -T - -cf - | tar -C "$copy" -xf -
	while read -rd '' mode _ _ path; do
		if [[ $mode == 160000 && -e $source/$path/.git ]]; then
			copy_work_tree "$source/$path" "$copy/$path"
		fi
	done < <(in_source ls-files -z --stage)
}

if (($# > 2)); then
	copy_commit "$@"
else
	copy_work_tree "$@"
fi
