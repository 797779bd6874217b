using Btlang.Native;
using Btlang.Values;

namespace Btlang;

/// <summary>What a reload or a restore could not carry over.</summary>
public sealed class Report
{
    internal Report(Handle handle)
    {
        var (raw, cleanups) = (handle.View<RawReport>(), 0);
        (Restarted, HurriedCleanups, LostCleanups) = ((int)raw.Restarted, (int)raw.HurriedCleanups, (int)raw.LostCleanups);
        (DroppedVariables, DroppedLocals, DroppedCooldowns) = (raw.Variables.ToStrings(), raw.Locals.ToStrings(), raw.Cooldowns.ToStrings());
        (DroppedMemories, DroppedEvents, SkippedAssignments) = (raw.Memories.ToStrings(), raw.Events.ToStrings(), raw.SkippedAssignments.ToStrings());
        DroppedActions = raw.DroppedActions.ToArray<RawDroppedAction, DroppedAction>(it => new(it));
        CleanupActions = raw.CleanupActions.ToArray<RawCleanupAction, CleanupAction>(it => new(it, handle, cleanups++));
        if (cleanups == 0) handle.Dispose();
    }

    /// <summary>How many nodes were halted. With 0, all that was running goes on.</summary>
    public int Restarted { get; }

    /// <summary>How many slow cleanups did not get their time.</summary>
    public int HurriedCleanups { get; }

    /// <summary>Top-level variables that are gone, or can no longer hold their value.</summary>
    public IReadOnlyList<string> DroppedVariables { get; }

    /// <summary>The same for parameters, locals and <c>keep var</c>s, each as <c>tree.name</c>.</summary>
    public IReadOnlyList<string> DroppedLocals { get; }

    /// <summary>For each <c>cooldown</c> that had not ended and is gone, its tree.</summary>
    public IReadOnlyList<string> DroppedCooldowns { get; }

    /// <summary>The same for each <c>memory</c> node that has lost its place.</summary>
    public IReadOnlyList<string> DroppedMemories { get; }

    /// <summary>Events of which some were waiting that have no place now.</summary>
    public IReadOnlyList<string> DroppedEvents { get; }

    /// <summary>Of a restore: those that were running, and are not resumed. Do what their halt hooks would.</summary>
    public IReadOnlyList<DroppedAction> DroppedActions { get; }

    /// <summary>Of a restore: the calls that cleanups would have made. Make them next.</summary>
    public IReadOnlyList<CleanupAction> CleanupActions { get; }

    /// <summary>Variables that those cleanups would have written from what a restore cannot know.</summary>
    public IReadOnlyList<string> SkippedAssignments { get; }

    /// <summary>How many cleanups were carried only in part.</summary>
    public int LostCleanups { get; }
}

/// <summary>An action that was running when its agent was saved.</summary>
public sealed class DroppedAction
{
    private readonly byte[] state;

    internal DroppedAction(RawDroppedAction raw) => (Name, state) = (Utf8.Read(raw.Name), raw.State.AsSpan<byte>().ToArray());

    /// <summary>Its name.</summary>
    public string Name { get; }

    /// <summary>What its <see cref="Run{T}"/> held, if that is no object.</summary>
    public unsafe T State<T>() where T : unmanaged
    {
        T value = default;
        state.AsSpan(0, Math.Min(state.Length, sizeof(T))).CopyTo(new(&value, sizeof(T)));
        return value;
    }
}

/// <summary>A call that a cleanup would have made.</summary>
public sealed class CleanupAction
{
    private readonly (Handle Report, int Place) source;
    private readonly string text;

    internal CleanupAction(RawCleanupAction raw, Handle report, int place) =>
        (Name, text, source) = (Utf8.Read(raw.Name), Utf8.Read(raw.Text), (report, place));

    /// <summary>The action's.</summary>
    public string Name { get; }

    /// <summary>Reads an argument, counted from 0, unless it is not known or is of another type.</summary>
    public unsafe bool TryGetArgument<T>(int index, out T argument)
    {
        Value value = default;
        var answer = Errors.Check(Library.btl_cleanup_argument(source.Report, (nuint)source.Place, (nuint)index, Codec<T>.Id, &value));
        argument = Codec<T>.Read(value);
        GC.KeepAlive(this);
        return answer == (int)Status.Success;
    }

    /// <summary>As <c>.bt</c> writes it, with <c>?</c> for an argument that is not known.</summary>
    public override string ToString() => text;
}
