namespace Btlang;

/// <summary>An action that is an iterator, while it runs.</summary>
internal sealed class Iterator(IEnumerator<Status> steps) : ICloneable, IDisposable
{
    public static bool IsOne<R>() => typeof(R) == typeof(IEnumerable<Status>) || typeof(R) == typeof(IEnumerator<Status>);

    /// <summary>Calls <paramref name="make"/> only at the start, and takes one step of what that has made.</summary>
    public static Invoke Running<R>(Invoke<R> make) => (ref Arguments it) =>
    {
        var run = it.Run<Iterator>();
        if (run.IsStarting)
        {
            object made = make(ref it)!;
            run.State = new(typeof(R) == typeof(IEnumerable<Status>) ? ((IEnumerable<Status>)made).GetEnumerator() : (IEnumerator<Status>)made);
        }
        return Arguments.Answer(run.State.Resume());
    };

    /// <summary>Runs its <c>finally</c> blocks, and then any hook.</summary>
    public static Invoke Halting(Invoke? hook) => (ref Arguments it) =>
    {
        it.Run<Iterator>().State.Dispose();
        return hook?.Invoke(ref it) ?? default;
    };

    public void Dispose() => steps.Dispose();

    public object Clone() => throw new NotSupportedException("The agent is running an iterator, which cannot be copied. Give that action a `Run<T>` instead.");

    private Status Resume()
    {
        var answer = steps.MoveNext() ? steps.Current : Status.Success;
        if (answer != Status.Running) Dispose();
        return answer;
    }
}
