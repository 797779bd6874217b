using Btlang.Native;
using Btlang.Values;
using static Btlang.Native.Errors;
using static Btlang.Native.Library;

namespace Btlang;

/// <summary>One character's or robot's state, with the context that its leaves get. It is for one thread at a time.</summary>
public sealed partial class Agent<TContext> : IDisposable where TContext : class
{
    /// <summary>One of its own leaves has disposed it.</summary>
    private bool isDoomed;

    internal Agent(Handle handle, Behavior<TContext> behavior, TContext context)
    {
        (Handle, Behavior, Context) = (handle, behavior, context ?? throw new ArgumentNullException(nameof(context)));
        handle.Context = Callbacks.Weak(context);
    }

    /// <summary>What its leaves get.</summary>
    public TContext Context { get; }

    /// <summary>What it runs now.</summary>
    public Behavior<TContext> Behavior { get; internal set; }

    /// <summary>The one that it is in, if any.</summary>
    public Crowd<TContext>? Crowd { get; internal set; }

    /// <summary>Its clock: the sum of its time steps.</summary>
    public TimeSpan Now => Time.Span(Check(btl_now(Handle)));

    /// <summary>Whether its last tick or stop answered running, and it has not been halted since.</summary>
    public bool IsRunning => Check(btl_is_running(Handle)) == (int)Status.Success;

    /// <summary>If its ticks can only wait, the time on its clock at which that ends: <see cref="TimeSpan.MaxValue"/> if only an event can end it.</summary>
    public TimeSpan? AsleepUntil => Check(btl_asleep_until(Handle)) is > 0 and var time ? Time.Span(time) : null;

    internal Handle Handle { get; }

    /// <summary>Adds the step to its clock, and ticks its tree once. After success or failure, the next tick starts afresh.</summary>
    public Status Tick(Step step) => Answer(btl_tick(Handle, Handle.Context, IntPtr.Zero, step.Nanoseconds));

    /// <summary>Halts what it runs, and gives its slow cleanups their time. Call it in place of <see cref="Tick"/> until it answers success.</summary>
    public Status Stop(Step step) => Answer(btl_stop(Handle, Handle.Context, IntPtr.Zero, step.Nanoseconds));

    /// <summary>Halts what it runs, at once.</summary>
    public void Halt() => AfterLeaves(btl_halt(Handle, Handle.Context, IntPtr.Zero) != 0);

    /// <summary>Halts it, and then makes it as it was when spawned.</summary>
    public void Reset() => AfterLeaves(btl_reset(Handle, Handle.Context, IntPtr.Zero) != 0);

    /// <summary>Moves it to an edited behavior. What cannot go on is halted under the old one. It has moved even if a hook throws.</summary>
    public Report Reload(Behavior<TContext> edited)
    {
        var report = btl_reload(Handle, edited.Handle, Handle.Context, IntPtr.Zero);
        if (!report.IsInvalid || LastKind == ErrorKind.LeafBroke) Behavior = edited;
        AfterLeaves(!report.IsInvalid);
        return new(report);
    }

    /// <summary>Its state, as bytes that open in later processes, edits and releases, and in any language.</summary>
    public byte[] Save()
    {
        using var bytes = Check(btl_save(Handle));
        return bytes.View<Items>().AsSpan<byte>().ToArray();
    }

    /// <summary>Its state as it is now, to roll back to. That shares its objects, and has clones of its actions' own that are <see cref="ICloneable"/>.</summary>
    public Snapshot TakeSnapshot() => new(Check(btl_clone(Handle)));

    /// <summary>Makes it what a snapshot of the same behavior is. That halts nothing, so roll your world back too.</summary>
    public void RollBack(Snapshot snapshot)
    {
        Check(btl_roll_back(Handle, snapshot.Handle));
        ThrowHeld();
    }

    /// <summary>From now on, writes what it does to a trace file for <c>btc view</c>, which it replaces.</summary>
    /// <param name="path">The file's.</param>
    /// <param name="ticks">How many of the last to keep, or 0 for all.</param>
    public void StartTrace(string path, int ticks = 0) => Check(btl_start_trace(Handle, Utf8.Whole(path), checked((nuint)ticks)));

    /// <summary>Ends its trace, if it has one, and throws any error in writing it.</summary>
    public void FinishTrace() => Check(btl_finish_trace(Handle));

    /// <summary>The path through the source to each thing that it runs now.</summary>
    public IReadOnlyList<IReadOnlyList<Node>> RunningPaths()
    {
        using var paths = Check(btl_running_paths(Handle));
        return paths.View<Items>().ToArray<Items, Node[]>(path => path.ToArray<RawNode, Node>(node => new(node)));
    }

    /// <summary>Halts it, takes it out of its crowd and frees it. If it is being ticked, that happens when the tick ends.</summary>
    public void Dispose()
    {
        if (Handle.IsClosed) return;
        isDoomed = false;
        var isHalted = btl_halt(Handle, Handle.Context, IntPtr.Zero) != 0;
        if (!isHalted && LastKind == ErrorKind.Busy)
        {
            isDoomed = true;
            Crowd?.DisposeLater(this);
            return;
        }
        var crowd = Crowd;
        try
        {
            AfterLeaves(isHalted, isDisposing: true);
        }
        finally
        {
            crowd?.Forget(this);
            Handle.Dispose();
        }
    }

    private Status Answer(int answer)
    {
        if (answer < 0 || isDoomed) AfterLeaves(answer >= 0);
        GC.KeepAlive(this);
        return (Status)answer;
    }

    /// <summary>Disposes what its leaves have, and throws any exception.</summary>
    private void AfterLeaves(bool isDone, bool isDisposing = false)
    {
        try
        {
            if (Crowd != null) Crowd.AfterLeaves(isDone);
            else if (!isDone) throw Take();
        }
        finally
        {
            if (isDoomed && !isDisposing) Dispose();
        }
    }
}

/// <summary>An agent's state at one moment.</summary>
public sealed class Snapshot : IDisposable
{
    internal Snapshot(Handle handle) => Handle = handle;

    internal Handle Handle { get; }

    /// <summary>Frees it now. That halts nothing.</summary>
    public void Dispose() => Handle.Dispose();
}
