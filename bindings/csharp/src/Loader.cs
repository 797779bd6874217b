using System.Globalization;
using System.Runtime.InteropServices;
using Btlang.Native;
using Btlang.Values;
using static Btlang.Native.Errors;
using static Btlang.Native.Library;

namespace Btlang;

/// <summary>Modules, settings and a source of files. By default it reads any <c>.bt</c> file that the process can.</summary>
public sealed class Loader : IDisposable
{
    private static readonly IntPtr ReadPointer = Callbacks.PointerTo<ReadFile>(Read);

    private readonly Handle handle = Check(btl_loader_new());
    private Func<string, byte[]?>? reader;

    [UnmanagedFunctionPointer(C)]
    private delegate int ReadFile(IntPtr loader, IntPtr path, IntPtr sink);

    /// <summary>Serves <paramref name="source"/>, usually a host's declarations, to any file that says <c>import name</c>.</summary>
    public Loader Module(string name, string source) => After(btl_loader_module(handle, Utf8.Whole(name), Utf8.Whole(source)));

    /// <summary>Gives a <c>setting</c> this value, which is written as in a <c>.bt</c> file: <c>run</c>, <c>15s</c> or <c>"Ely"</c>.</summary>
    public Loader Set(string name, string value) => After(btl_loader_set(handle, Utf8.Whole(name), Utf8.Whole(value)));

    /// <summary>Gives a <c>setting</c> this value.</summary>
    public Loader Set(string name, bool value) => Set(name, value ? "true" : "false");

    /// <inheritdoc cref="Set(string, bool)"/>
    public Loader Set(string name, long value) => Set(name, value.ToString(CultureInfo.InvariantCulture));

    /// <inheritdoc cref="Set(string, bool)"/>
    public Loader Set(string name, float value) => Set(name, value.ToString("R", CultureInfo.InvariantCulture));

    /// <inheritdoc cref="Set(string, bool)"/>
    public Loader Set(string name, double value) => Set(name, value.ToString("R", CultureInfo.InvariantCulture));

    /// <inheritdoc cref="Set(string, bool)"/>
    public Loader Set(string name, TimeSpan value) => Set(name, FormattableString.Invariant($"{Time.Nanoseconds(value) / 1e9m}s"));

    /// <summary>Says that a file was renamed, so that saves and reloads take the one for the other.</summary>
    public Loader Renamed(string from, string to) => After(btl_loader_renamed(handle, Utf8.Whole(from), Utf8.Whole(to)));

    /// <summary>Takes files from one folder alone, which <c>..</c>, absolute paths and symbolic links cannot leave.</summary>
    public Loader Folder(string folder) => After(btl_loader_folder(handle, Utf8.Whole(folder)));

    /// <summary>Takes files from your function alone, as from an engine's assets. It gives null if there is no such file.</summary>
    public Loader Reader(Func<string, byte[]?> read)
    {
        reader = read ?? throw new ArgumentNullException(nameof(read));
        return After(btl_loader_reader(handle, ReadPointer, Callbacks.Weak(this), Callbacks.Free));
    }

    /// <summary>Reads and checks a file.</summary>
    public BtProgram Load(string path) => Loaded(btl_load(handle, Utf8.Whole(path)));

    /// <summary>Checks a text.</summary>
    public BtProgram Parse(string source) => Loaded(btl_parse(handle, Utf8.Whole(source)));

    /// <summary>Frees it now. Its programs stay.</summary>
    public void Dispose() => handle.Dispose();

    [MonoPInvokeCallback(typeof(ReadFile))]
    private static int Read(IntPtr loader, IntPtr path, IntPtr sink)
    {
        try
        {
            return Utf8.Write(sink, Callbacks.Target<Loader>(loader).reader!(Utf8.Read(path)));
        }
        catch (Exception exception) when (exception is FileNotFoundException or DirectoryNotFoundException)
        {
            return (int)Status.Failure;
        }
        catch (Exception exception)
        {
            _ = Utf8.Write(sink, exception.Message);
            return -1;
        }
    }

    private Loader After(byte isDone)
    {
        Check(isDone);
        return this;
    }

    private BtProgram Loaded(Handle program)
    {
        GC.KeepAlive(this);
        return new(program);
    }
}
