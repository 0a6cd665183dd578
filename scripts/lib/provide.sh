# shellcheck shell=bash
# Fetches what scripts/run and scripts/test need. Source it from the repository's root.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/sconce

say() { echo "sconce: $*" >&2; }
have() { command -v "$1" >/dev/null; }
has_library() { PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -F "$1" >/dev/null; }

# Installs Debian packages, as root or through sudo.
install_packages() {
    local admin=()
    have apt-get || return 1
    if [ "$(id -u)" != 0 ]; then
        have sudo && { sudo -n true 2>/dev/null || [ -t 0 ]; } || return 1
        admin=(sudo)
    fi
    say "installing $*"
    "${admin[@]}" apt-get update -qq >&2 || true
    "${admin[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

# conda_environment NAME PACKAGE...: makes $tools/NAME from conda-forge, unless it holds them already.
conda_environment() {
    local prefix=$tools/$1 package conda missing=
    shift
    for package; do compgen -G "$prefix/conda-meta/$package-[0-9]*.json" >/dev/null || missing=1; done
    [ -n "$missing" ] || return 0
    for conda in micromamba mamba conda; do
        have "$conda" || continue
        say "fetching $* from conda-forge into $prefix"
        rm -rf "$prefix"
        mkdir -p "$tools"
        "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 && return 0
    done
    return 1
}

# Puts some of an environment's libraries on the library path. The rest would shadow the system's.
expose_libraries() {
    local prefix=$tools/$1 library
    shift
    mkdir -p "$prefix/exposed"
    for library; do [ -e "$prefix/exposed/$library" ] || ln -sf "../lib/$library" "$prefix/exposed/$library"; done
    export LD_LIBRARY_PATH=$prefix/exposed${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# Unpacks the Mesa of Debian 12's backports into $tools/mesa. The system's sources of packages stay as they are.
unpack_backported_mesa() (
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | head -n1)
    [ -n "$mirror" ] && rm -rf "$tools/mesa" && mkdir -p "$tools/mesa/lists/partial" && cd "$tools/mesa" || exit 1
    say "fetching Mesa from bookworm-backports into $PWD"
    echo "deb $mirror bookworm-backports main" >sources.list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update >&2 && "${apt[@]}" download mesa-vulkan-drivers >&2 && dpkg-deb -x ./*.deb . || exit 1
    library=$(compgen -G "$PWD/usr/lib/*/libvulkan_lvp.so") || exit 1
    sed "s|libvulkan_lvp.so|$library|" usr/share/vulkan/icd.d/lvp_icd*.json >lvp_icd.json
)

# Prints the manifest of the distribution's lavapipe, which unlike conda-forge's can draw in a Wayland window.
distribution_lavapipe() {
    local usual='/usr/share/vulkan/icd.d/lvp_icd*.json'
    if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
        # Debian 12's own is too old.
        { has_library libLLVM-15.so && has_library libxshmfence.so && has_library libwayland-client.so; } ||
            install_packages libgl1-mesa-dri libglx-mesa0 libwayland-client0 || return 1
        [ -s "$tools/mesa/lvp_icd.json" ] || unpack_backported_mesa || return 1
        echo "$tools/mesa/lvp_icd.json"
    else
        compgen -G "$usual" >/dev/null || install_packages mesa-vulkan-drivers || return 1
        compgen -G "$usual" | paste -sd:
    fi
}

# Makes lavapipe the only Vulkan driver, with the validation layer.
provide_lavapipe() {
    if conda_environment lavapipe mesa-lavapipe vulkan-validation-layers libvulkan-loader; then
        export VK_LAYER_PATH=$tools/lavapipe/share/vulkan/explicit_layer.d
        expose_libraries lavapipe libvulkan.so.1 libVkLayer_khronos_validation.so libstdc++.so.6 libgcc_s.so.1
        VK_DRIVER_FILES=$(compgen -G "$tools/lavapipe/share/vulkan/icd.d/lvp_icd*.json") || return 1
    else
        has_library libVkLayer_khronos_validation || install_packages libvulkan1 vulkan-validationlayers || true
        VK_DRIVER_FILES=$(distribution_lavapipe) || return 1
    fi
    export VK_DRIVER_FILES
}

# The X11 libraries that winit loads when it opens a window.
provide_window_libraries() {
    local libraries=(libXcursor.so.1 libXi.so.6 libXrandr.so.2 libxkbcommon-x11.so.0 libX11-xcb.so.1) library
    for library in "${libraries[@]}"; do
        has_library "$library" && continue
        install_packages libxcursor1 libxi6 libxrandr2 libxkbcommon-x11-0 libx11-xcb1 && return
        conda_environment x11 xorg-libxcursor xorg-libxi xorg-libxrandr libxkbcommon xorg-libx11 || return 1
        expose_libraries x11 "${libraries[@]}" libxkbcommon.so.0 libX11.so.6 libxcb.so.1
        return
    done
}

# provide_program PROGRAM DEBIAN_PACKAGE [CONDA_PACKAGE]
provide_program() {
    have "$1" && return
    [ -x "$tools/$1/bin/$1" ] || { install_packages "$2" && return; } || { [ $# = 3 ] && conda_environment "$1" "$3"; } || {
        say "$1 is missing: install $2"
        return 1
    }
    PATH=$PATH:$tools/$1/bin
}

# glslang and meshoptimizer are C++.
provide_compiler() {
    have cargo || { say "Rust is missing: install it from https://rustup.rs" && return 1; }
    have c++ || install_packages g++ || { say "a C++ compiler is missing: install g++" && return 1; }
}
