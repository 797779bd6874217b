using Btlang.Native;

namespace Btlang;

/// <summary>What a <see cref="BtException"/> is about.</summary>
public enum ErrorKind
{
    /// <summary>An argument is not what the method takes.</summary>
    Misuse = 1,

    /// <summary>A program has mistakes, or does not match the host. There are diagnostics.</summary>
    Mistakes,

    /// <summary>A leaf has given what its type has no place for. The tick ran to its end.</summary>
    LeafBroke,

    /// <summary>The agent or its crowd is in the middle of another call, as it is while its leaves run.</summary>
    Busy,

    /// <summary>The bytes are no save that this behavior can restore.</summary>
    BadSave,

    /// <summary>The system has refused something, such as a file.</summary>
    System,

    /// <summary>A fault in the library. Dispose the agent or the crowd.</summary>
    Internal,
}

/// <summary>What the library throws. A leaf's own exception reaches you as it is.</summary>
public sealed class BtException : Exception
{
    internal BtException(RawError error) : base(Utf8.Read(error.Message)) =>
        (Kind, Diagnostics, Files) = (error.Code, Diagnostic.All(error.Diagnostics), error.Diagnostics.Files.ToStrings());

    /// <summary>What it is about.</summary>
    public ErrorKind Kind { get; }

    /// <summary>A program's mistakes and warnings. The message has them too.</summary>
    public IReadOnlyList<Diagnostic> Diagnostics { get; }

    /// <summary>What the load has read or looked for, which is what to watch.</summary>
    public IReadOnlyList<string> Files { get; }
}
