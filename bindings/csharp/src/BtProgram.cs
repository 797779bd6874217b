using Btlang.Native;
using static Btlang.Native.Errors;
using static Btlang.Native.Library;

namespace Btlang;

/// <summary>A checked <c>.bt</c> file with its imports. It never changes, and serves any threads.</summary>
public sealed partial class BtProgram : IDisposable
{
    private static readonly Handle NoLoader = new();

    internal unsafe BtProgram(Handle handle)
    {
        var warnings = *btl_program_warnings(Handle = Check(handle));
        (Warnings, Files) = (Diagnostic.All(warnings), warnings.Files.ToStrings());
    }

    /// <summary>What is probably a mistake, though the program can run.</summary>
    public IReadOnlyList<Diagnostic> Warnings { get; }

    /// <summary>What the load has read or looked for, which is what to watch.</summary>
    public IReadOnlyList<string> Files { get; }

    internal Handle Handle { get; }

    /// <summary>Reads and checks a file. A <see cref="Loader"/> can serve modules, or load from elsewhere.</summary>
    public static BtProgram Load(string path) => new(btl_load(NoLoader, Utf8.Whole(path)));

    /// <summary>Checks a text that imports nothing but <c>std</c>.</summary>
    public static BtProgram Parse(string source) => new(btl_parse(NoLoader, Utf8.Whole(source)));

    /// <summary>Runs the file's <c>test</c> blocks, and says how many there were. It throws if any fails.</summary>
    public int RunTests() => (int)Check(btl_program_run_tests(Handle));

    /// <summary>Frees it now. Its behaviors and tables stay.</summary>
    public void Dispose() => Handle.Dispose();
}
