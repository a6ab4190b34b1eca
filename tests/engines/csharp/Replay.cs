// Plays calls.txt through the exported rule and tracker, in a culture that writes 4.5 as 4,5.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using CharacterModules;

static class Replay
{
    static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

    static void Main()
    {
        Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
        FallTracker tracker = null;
        foreach (string line in File.ReadAllLines("calls.txt"))
        {
            string[] words = line.Split(' ');
            if (words[0] == "config")
            {
                tracker = new FallTracker(FallRule.FromJson(File.ReadAllText(words[1])));
                continue;
            }
            double[] n = words.Skip(1).Select(word => double.Parse(word, Plain)).ToArray();
            if (words[0] == "reset") tracker.Reset(n[0]);
            else if (words[0] == "land") Print(tracker.rule.Land(n[0], n[1], (FallSurface)n[2]));
            else Print(tracker.Update(n[0], n[1], n[2] != 0, (FallSurface)n[3]));
        }
    }

    static void Print(Landing? result)
    {
        Landing it = result.GetValueOrDefault();
        Console.WriteLine(result == null ? "= " : string.Format(Plain, "= {0:R} {1:R} {2:R} {3} {4}",
            it.fallHeight, it.landingSpeed, it.share, it.lethal ? 1 : 0, (int)it.surface));
    }
}
