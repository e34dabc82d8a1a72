#!/usr/bin/env bash
# Builds packages in DIST, or in dist/. "desktop" wraps bin/cultivar for this system, and
# "headless" builds the static binaries for every system.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(sed -n 's/^ *Version = "\(.*\)"/\1/p' FyneApp.toml)
arch=$(go env GOARCH)
mkdir -p "${DIST:=dist}"
dist=$(cd "$DIST" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

linux_archive() {
	local folder=$stage/cultivar-$version
	install -D -m 755 -t "$folder" bin/cultivar assets/linux/install.sh
	install -m 644 assets/linux/cultivar.desktop "$folder"
	install -m 644 assets/icon.svg "$folder/cultivar.svg"
	bin/cultivar completion bash >"$folder/cultivar.bash"
	tar -C "$stage" --owner=0 --group=0 -czf "$dist/cultivar-$version-linux-$arch.tar.gz" "cultivar-$version"
}

deb() {
	local root=$stage/deb
	install -D -m 755 bin/cultivar "$root/usr/bin/cultivar"
	install -D -m 644 assets/linux/cultivar.desktop "$root/usr/share/applications/cultivar.desktop"
	install -D -m 644 assets/icon.svg "$root/usr/share/icons/hicolor/scalable/apps/cultivar.svg"
	bin/cultivar completion bash | install -D -m 644 /dev/stdin "$root/usr/share/bash-completion/completions/cultivar"
	bin/cultivar completion fish | install -D -m 644 /dev/stdin "$root/usr/share/fish/vendor_completions.d/cultivar.fish"
	install -D -m 644 /dev/stdin "$root/DEBIAN/control" <<-END
		Package: cultivar
		Version: $version
		Architecture: $arch
		Maintainer: $(git log -1 --format='%an <%ae>' 2>/dev/null || echo 'Cultivar maintainers')
		Section: science
		Priority: optional
		Depends: libc6 (>= $(getconf GNU_LIBC_VERSION | cut -d' ' -f2)), libgl1, libx11-6, libxcursor1, libxi6, libxinerama1, libxrandr2, libxxf86vm1
		Recommends: libgl1-mesa-dri, python3
		Description: automates the loop of discovery
		 Coding agents, a genetic algorithm or a particle swarm propose candidates, your
		 evaluator scores them, and Cultivar keeps what is better.
	END
	dpkg-deb --root-owner-group -Zgzip --build "$root" "$dist/cultivar_${version}_$arch.deb" >/dev/null
}

mac_app() {
	# The packager writes beside its sources, so it gets a folder of its own.
	cp FyneApp.toml main.go bin/cultivar "$stage"
	mkdir "$stage/assets" && cp assets/icon.png "$stage/assets"
	(cd "$stage" && go run fyne.io/tools/cmd/fyne@v1.7.4 package --os darwin --executable cultivar)
	tar -C "$stage" -czf "$dist/Cultivar-$version-macos-$arch.app.tar.gz" Cultivar.app
}

desktop() {
	if [ "$(uname)" = Darwin ]; then
		mac_app
	else
		linux_archive
		if command -v dpkg-deb >/dev/null; then deb; fi
	fi
}

headless() {
	for target in linux/amd64 linux/arm64 darwin/amd64 darwin/arm64; do
		CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go build -tags headless \
			-ldflags "-s -w -X cultivar/ui/cli.Version=$version" -o "$dist/cultivar-headless-$version-${target/\//-}" .
	done
}

for part in "$@"; do "$part"; done
ls "$dist"
