using Btlang.Native;
using static Btlang.Native.Errors;
using static Btlang.Native.Library;

namespace Btlang;

/// <summary>Tells when to reload.</summary>
public sealed class Watcher : IDisposable
{
    private readonly Handle handle = Check(btl_watcher_new());

    /// <summary>Watches these too. A file need not exist yet. A folder stands for every <c>.bt</c> file in and below it.</summary>
    public void Watch(IEnumerable<string> paths)
    {
        foreach (var path in paths) Check(btl_watcher_watch(handle, Utf8.Whole(path)));
    }

    /// <summary>Whether one has been saved, made or removed since this last said so. It never waits.</summary>
    public bool TakeChange() => Check(btl_watcher_take_change(handle)) == (int)Status.Success;

    /// <summary>Stops watching.</summary>
    public void Dispose() => handle.Dispose();
}
