using Btlang.Values;

namespace Btlang;

/// <summary>The time since the last tick: a <see cref="TimeSpan"/>, or seconds as engines give them.</summary>
public readonly struct Step
{
    private const double MostSeconds = 9e9;

    private Step(long nanoseconds) => Nanoseconds = nanoseconds;

    internal long Nanoseconds { get; }

    /// <summary>As it is.</summary>
    public static implicit operator Step(TimeSpan span) => new(Time.Nanoseconds(span));

    /// <summary>To the nearest nanosecond.</summary>
    public static implicit operator Step(double seconds) => new(Round(seconds, 1e9));

    /// <summary>To the nearest microsecond, so that fifty of <c>0.02f</c> make a second.</summary>
    public static implicit operator Step(float seconds) => new(Round(seconds, 1e6) * 1000);

    private static long Round(double seconds, double parts) => seconds is >= 0 and <= MostSeconds
        ? (long)Math.Round(seconds * parts)
        : throw new ArgumentOutOfRangeException(nameof(seconds), seconds, "A time step is from 0 to 9e9 seconds.");
}
