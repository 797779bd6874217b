using Btlang.Native;

namespace Btlang;

/// <summary>A mistake or a warning.</summary>
public sealed class Diagnostic
{
    private readonly string text;

    private Diagnostic(RawDiagnostic raw) => (Code, IsError, Message, Help, Location, text) =
        (Utf8.Read(raw.Code), raw.IsError != 0, Utf8.Read(raw.Message), Utf8.Read(raw.Help), new(raw.Location), Utf8.Read(raw.Text));

    /// <summary>As the manual lists it, such as <c>unknown-name</c>.</summary>
    public string Code { get; }

    /// <summary>Otherwise it is a warning.</summary>
    public bool IsError { get; }

    /// <summary>What is wrong.</summary>
    public string Message { get; }

    /// <summary>What to do. It may be empty.</summary>
    public string Help { get; }

    /// <summary>Where it is.</summary>
    public Location Location { get; }

    /// <summary>All of it, for people to read.</summary>
    public override string ToString() => text;

    internal static Diagnostic[] All(RawDiagnostics raw) => raw.Items.ToArray<RawDiagnostic, Diagnostic>(it => new(it));
}

/// <summary>A stretch of a file. Lines and columns count from 1.</summary>
public sealed class Location
{
    internal Location(RawLocation raw) =>
        (File, Start, End) = (Utf8.Read(raw.File), ((int)raw.Line, (int)raw.Column), ((int)raw.EndLine, (int)raw.EndColumn));

    /// <summary>Its name.</summary>
    public string File { get; }

    /// <summary>The first character.</summary>
    public (int Line, int Column) Start { get; }

    /// <summary>Just after the last.</summary>
    public (int Line, int Column) End { get; }

    /// <summary>As <c>guard.bt:3:7</c>.</summary>
    public override string ToString() => $"{File}:{Start.Line}:{Start.Column}";
}
