using Btlang.Native;

namespace Btlang;

/// <summary>One step on the way from the entry to something that runs.</summary>
public sealed class Node
{
    private readonly string text;

    internal Node(RawNode raw)
    {
        (Kind, Name, Label, text) = (Utf8.Read(raw.Kind), Utf8.Read(raw.Name), Utf8.Read(raw.Label), Utf8.Read(raw.Text));
        (Location, IsStopping, IsHeldBack) = (new(raw.Location), raw.IsStopping != 0, raw.IsHeldBack != 0);
    }

    /// <summary>Such as <c>sequence</c> or <c>action</c>.</summary>
    public string Kind { get; }

    /// <summary>Of an action or a tree, and otherwise empty.</summary>
    public string Name { get; }

    /// <summary>Its <c>///</c> comment, or empty.</summary>
    public string Label { get; }

    /// <summary>Where it is written.</summary>
    public Location Location { get; }

    /// <summary>It has been halted, and its slow cleanups go on.</summary>
    public bool IsStopping { get; }

    /// <summary>It waits for another to stop.</summary>
    public bool IsHeldBack { get; }

    /// <summary>Its first line.</summary>
    public override string ToString() => text;
}
