# shellcheck shell=bash
# Starts a program of the bundle in `here` on a machine that has only its GPU vendor's driver.

driver_folders=(/usr/local/nvidia/lib64 /usr/lib64/nvidia /opt/rocm/lib /opt/rocm/opencl/lib
    /usr/lib/x86_64-linux-gnu/intel-opencl /usr/lib64/intel-opencl)

# Prints the path of the library with this name.
find_driver() {
    local folder searched
    IFS=: read -ra searched <<<"${LD_LIBRARY_PATH:-}"
    for folder in "${searched[@]}" "${driver_folders[@]}"; do
        [ ! -e "$folder/$1" ] || { echo "$folder/$1" && return; }
    done
    PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | sed -n "s/^\t$1 (.*64.*) => //p" | grep -m 1 .
}

# Containers often have a driver but not the ICD file that announces it.
announce_driver() {
    [ -z "${OCL_ICD_VENDORS:-}" ] || return 0
    local name path names=(libnvidia-opencl.so.1 libamdocl64.so libigdrcl.so)
    compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || names+=(libintelocl.so libpocl.so.2)
    for name in "${names[@]}"; do
        ! grep -qs "${name%%.so*}" /etc/OpenCL/vendors/*.icd || return 0
        if path=$(find_driver "$name"); then
            # A driver loads its compiler from beside itself.
            export OCL_ICD_VENDORS=$path LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${path%/*}
            return
        fi
    done
}

# The driver was built for the machine's C library, so ours stands in only for an older one.
has_older_libc() {
    local versions
    versions=$(getconf GNU_LIBC_VERSION && cat "${here:?}/libc/version")
    ! sort --check=quiet --version-sort --reverse <<<"$versions"
}

# launch PROGRAM [ARGUMENT...] replaces the shell.
launch() {
    announce_driver
    has_older_libc || exec "$@"
    export GCONV_PATH=$here/libc/gconv
    exec "$here"/libc/ld-linux*.so.* --library-path "$here/libc${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$@"
}
