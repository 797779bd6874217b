namespace Btlang.Values;

/// <summary>The library counts nanoseconds, and stops at 292 years.</summary>
internal static class Time
{
    private const long PerTick = 100, MostTicks = long.MaxValue / PerTick;

    public static TimeSpan Span(long nanoseconds) => nanoseconds == long.MaxValue ? TimeSpan.MaxValue : new(nanoseconds / PerTick);

    public static long Nanoseconds(TimeSpan span) => span.Ticks > MostTicks ? long.MaxValue : Math.Max(span.Ticks, -MostTicks) * PerTick;
}
