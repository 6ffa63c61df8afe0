# Fetching a URL into a file, through whichever of `curl` and `wget` is installed.

export download

"""
`download(url[, path])` saves what a URL refers to in a file, by default a new temporary one, and returns its path. It
needs `curl` or `wget`. If it fails, an existing file at `path` stays as it was.
"""
function download(url::AbstractString, path::AbstractString = tempname())
    partial = tempname(dirname(abspath(path)); cleanup = false)
    command = if Sys.which("curl") !== nothing
        Cmd(String["curl", "--fail", "--silent", "--show-error", "--location", "--globoff", "--output", partial,
                   "--url", url])
    elseif Sys.which("wget") !== nothing
        Cmd(String["wget", "--no-verbose", "--output-document", partial, "--", url])
    else
        error("download needs `curl` or `wget`, and neither is on the PATH")
    end
    try
        report = IOBuffer()
        success(pipeline(command; stderr = report)) ||
            error("could not download ", url, ": ", strip(String(take!(report))))
        touch(partial)  # `curl` makes no file for an empty response
        Filesystem.rename(partial, path)
    finally
        rm(partial; force = true)
    end
    return path
end
