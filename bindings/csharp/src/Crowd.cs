using System.Runtime.ExceptionServices;
using Btlang.Native;
using static Btlang.Native.Errors;
using static Btlang.Native.Library;

namespace Btlang;

/// <summary>
/// Agents of one behavior. A tick runs those that take the same branch together, and passes over those that sleep.
/// Leaves should change only their own context: different agents' are called interleaved, in no fixed order.
/// </summary>
/// <remarks>
/// For several cores, tick several crowds on threads of yours. The library's own threads are not offered, since Mono
/// waits at its end for every thread that has ever called into it.
/// </remarks>
public sealed class Crowd<TContext>(Behavior<TContext> behavior) : IDisposable where TContext : class
{
    private const int NoAnswer = 3;

    private readonly Handle handle = Check(btl_crowd_new(behavior.Handle));
    private readonly HashSet<Agent<TContext>> members = [];
    private readonly Queue<IDisposable> doomed = new();
    private bool isDisposingDoomed;

    /// <summary>That of all its members.</summary>
    public Behavior<TContext> Behavior { get; private set; } = behavior;

    /// <summary>Its agents.</summary>
    public IReadOnlyCollection<Agent<TContext>> Members => members;

    /// <summary>How many of them the next tick passes over, unless their time comes with it.</summary>
    public int Sleepers => (int)Check(btl_crowd_sleepers(handle));

    private bool IsBusy => !handle.IsClosed && btl_crowd_sleepers(handle) < 0;

    /// <summary>Adds a new agent.</summary>
    public Agent<TContext> Spawn(TContext context, long seed)
    {
        var agent = Behavior.Spawn(context, seed);
        Add(agent);
        return agent;
    }

    /// <summary>Makes an agent of its behavior a member. That serves as before, but the crowd ticks, stops and reloads it.</summary>
    public void Add(Agent<TContext> agent)
    {
        Check(btl_crowd_add(handle, agent.Handle, agent.Handle.Context));
        members.Add(agent);
        agent.Crowd = this;
    }

    /// <summary>Takes a member out as it is, with whatever it is running.</summary>
    public void Remove(Agent<TContext> member)
    {
        Check(btl_member_leave(HandleOf(member)));
        Forget(member);
    }

    /// <summary>Adds the step to every member's clock, and ticks each once.</summary>
    public void Tick(Step step) => AfterLeaves(btl_crowd_tick(handle, IntPtr.Zero, step.Nanoseconds) != 0);

    /// <summary>From now on, its ticks do for this member what <see cref="Agent{TContext}.Stop"/> does.</summary>
    public void Stop(Agent<TContext> member) => Check(btl_member_stop(HandleOf(member)));

    /// <summary>Lets a member that you have stopped be ticked again.</summary>
    public void Start(Agent<TContext> member) => Check(btl_member_start(HandleOf(member)));

    /// <summary>Running if the member is, and otherwise how its last tick ended. Null if it has had none since it was added, stopped or halted.</summary>
    public Status? AnswerOf(Agent<TContext> member) => Check(btl_member_answer(HandleOf(member))) is not NoAnswer and var answer ? (Status)answer : null;

    /// <summary>Moves it and all its members to an edited behavior. The report adds up their counts, and has each name once.</summary>
    public Report Reload(Behavior<TContext> edited)
    {
        var report = btl_crowd_reload(handle, edited.Handle, IntPtr.Zero);
        if (!report.IsInvalid || LastKind == ErrorKind.LeafBroke)
        {
            Behavior = edited;
            foreach (var member in members) member.Behavior = edited;
        }
        AfterLeaves(!report.IsInvalid);
        return new(report);
    }

    /// <summary>Disposes its members, which halts them, and frees it. If it is being ticked, that happens when the tick ends.</summary>
    public void Dispose()
    {
        if (IsBusy)
        {
            DisposeLater(this);
            return;
        }
        foreach (var member in members) DisposeLater(member);
        handle.Dispose();
        AfterLeaves(isDone: true);
    }

    internal void DisposeLater(IDisposable it) => doomed.Enqueue(it);

    internal void Forget(Agent<TContext> member)
    {
        members.Remove(member);
        member.Crowd = null;
    }

    /// <summary>Disposes what its leaves have, and throws the first exception of all.</summary>
    internal void AfterLeaves(bool isDone)
    {
        var first = isDone ? null : TakeLast();
        // If a leaf has called in, the call that is under way sees to them. So a chain of hooks takes no stack.
        if (!isDisposingDoomed && doomed.Count > 0 && !IsBusy)
        {
            isDisposingDoomed = true;
            while (doomed.TryDequeue(out var it))
            {
                try
                {
                    it.Dispose();
                }
                catch (Exception exception)
                {
                    first ??= ExceptionDispatchInfo.Capture(exception);
                }
            }
            isDisposingDoomed = false;
        }
        first?.Throw();
    }

    private Handle HandleOf(Agent<TContext> member) =>
        member.Crowd == this ? member.Handle : throw new ArgumentException("The agent is not in this crowd.", nameof(member));
}
