using System;
using System.Linq;

namespace Btlang.Tests
{
    /// <summary>Runs every public method of the classes whose names end in Tests, from the repository's top. It needs no package, and runs on Mono too.</summary>
    internal static class Runner
    {
        private static int Main()
        {
            // A comma for a decimal point must change nothing.
            var culture = (System.Globalization.CultureInfo)System.Globalization.CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = ",";
            System.Globalization.CultureInfo.CurrentCulture = culture;

            var classes = typeof(Runner).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal));
            var tests = classes.SelectMany(type => type.GetMethods()).Where(method => method.IsStatic).ToArray();
            var failures = 0;
            foreach (var test in tests)
            {
                try
                {
                    ((Action)Delegate.CreateDelegate(typeof(Action), test))();
                }
                catch (Exception exception)
                {
                    Console.WriteLine($"{test.Name}: {exception}\n");
                    failures++;
                }
            }
            Console.WriteLine($"{tests.Length - failures} of {tests.Length} passed");
            return failures == 0 && tests.Length > 0 ? 0 : 1;
        }
    }
}
