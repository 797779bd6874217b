namespace Btlang;

/// <summary>The answer of an action, or of a tick.</summary>
public enum Status
{
    /// <summary>It has failed.</summary>
    Failure,

    /// <summary>It has succeeded.</summary>
    Success,

    /// <summary>It goes on at the next tick, unless it is halted.</summary>
    Running,
}

/// <summary>What came of sending an event.</summary>
public enum Sent
{
    /// <summary>It waits in the agent's queue.</summary>
    Queued,

    /// <summary>It does too, but the queue was full, and its oldest event made room.</summary>
    DroppedOldest,

    /// <summary>The entry tree never takes or tests that event.</summary>
    Ignored,
}
